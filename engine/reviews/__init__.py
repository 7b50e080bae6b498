"""Sentiment and topics from review texts."""
