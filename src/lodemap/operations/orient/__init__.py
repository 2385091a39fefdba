"""Operations that describe a project as a whole."""
