"""Trading, sailing and Harbor markers: the rules that every rule set shares."""
