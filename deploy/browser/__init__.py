"""The Neo4j Browser style sheet."""
