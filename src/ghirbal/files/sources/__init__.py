"""What is peculiar to the exports of one platform or annotation tool."""
