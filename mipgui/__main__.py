import sys

from mipgui.cli import main

sys.exit(main())
