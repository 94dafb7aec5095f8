from gleanery.cli import main

main()
