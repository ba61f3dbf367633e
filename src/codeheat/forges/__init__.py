"""GitHub, GitLab and Gitea: the repositories that they list, and links to their pages. Also the repositories of a folder."""
