"""Hadoop clusters made of Maven jars."""
