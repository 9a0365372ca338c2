"""What every host needs from the system: settings, JSON-RPC, arriving text, the browser and the editor."""
