#!/usr/bin/env python
from gamesite.cli import main

if __name__ == "__main__":
    main()
