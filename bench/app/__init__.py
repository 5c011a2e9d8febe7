"""What a user waits for in the app, and the memory it takes."""
