from sgdcheck.cli import main

raise SystemExit(main())
