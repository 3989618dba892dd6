"""What the Clusters panel shows beside its tree and its list of records."""
