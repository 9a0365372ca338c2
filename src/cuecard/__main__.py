import sys

from cuecard.cli import main

sys.exit(main())
