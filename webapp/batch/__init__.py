"""Working through files and folders of recordings, with no server or database."""
