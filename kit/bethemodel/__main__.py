from bethemodel.cli import main

main()
