"""The weights, one by one."""
