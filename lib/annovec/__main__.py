from annovec.cli import main

raise SystemExit(main())
