"""Step 4: each record finds its most similar records, and backs off to them."""
