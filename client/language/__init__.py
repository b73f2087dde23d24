"""What players read and type: the grammar, questions, previews, narration and the rule book."""
