from gatebrain.cli import main

main()
