"""What a value means: how it is compared, cast and hashed."""
