"""What all files share: listing, splits, codecs, and the commit of an output."""
