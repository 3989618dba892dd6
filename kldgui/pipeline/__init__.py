"""What is computed: the cache, and the stages that join a project to the engine."""
