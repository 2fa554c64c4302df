"""Results of a project of clips: species at sites, night by night."""
