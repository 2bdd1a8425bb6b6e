"""Pictures drawn from turns. matplotlib is imported only when one is drawn."""
