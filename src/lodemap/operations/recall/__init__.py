"""Operations on what was learned earlier."""
