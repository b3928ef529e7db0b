"""What runs inside the sandbox. Students can read and alter it, so nothing here is trusted."""
