"""Output formats, and the commit that makes output appear whole or not at all."""
