"""Starting, proving and releasing an assignment."""
