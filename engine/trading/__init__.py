"""Trading, sailing and Harbor markers: the rules that every rule set shares (parts T and H)."""
