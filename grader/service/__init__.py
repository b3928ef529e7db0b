"""The service without its pages: database, queue, accounts and deadlines."""
