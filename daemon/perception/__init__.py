"""From camera frames and picture files to sightings with ids."""
