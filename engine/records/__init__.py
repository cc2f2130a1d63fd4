"""What users keep: manifests, models, profiles, history. Every write is atomic."""
