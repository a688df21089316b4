from snplearn.commands.main import main

main()
