//! Removes leaked DSML markup from a stream.
