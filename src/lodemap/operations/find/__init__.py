"""Operations that find code."""
