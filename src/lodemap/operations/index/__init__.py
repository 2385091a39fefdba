"""Operations on the index and the settings."""
