"""The repositories of an organisation on GitHub, GitLab or Gitea, or of a folder; and links to their pages."""
