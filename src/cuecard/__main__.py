import sys

from cuecard.hosts.cli import main

sys.exit(main())
