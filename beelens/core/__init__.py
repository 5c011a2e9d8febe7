"""What every job builds on. It needs numpy alone, and knows no job."""
