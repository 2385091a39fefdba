"""Operations that exchange facts with other tools."""
