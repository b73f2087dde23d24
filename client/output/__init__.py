"""Front ends that write lines."""
