import sys

from beelens.cli import main

sys.exit(main())
