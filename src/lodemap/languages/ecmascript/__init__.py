"""TypeScript, JavaScript, Vue and Svelte."""
