"""Operations that follow links between definitions."""
