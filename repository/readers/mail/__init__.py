"""Reads e-mail: messages, mailboxes and Outlook's files."""
