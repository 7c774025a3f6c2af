from vault_graph.cli.main import main

main()
