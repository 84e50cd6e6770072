from yarnsubmit.cli import main

main()
