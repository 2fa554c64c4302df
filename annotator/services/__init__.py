"""Everything that Callbox does. A page, a REST call and a task reach the same function."""
