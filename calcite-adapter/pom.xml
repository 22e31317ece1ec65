<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.felucca</groupId>
    <artifactId>felucca</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>felucca-calcite-adapter</artifactId>
  <description>Grammar, catalog, validation, and turning plans into generated code.</description>

  <dependencies>
    <dependency>
      <groupId>io.felucca</groupId>
      <artifactId>felucca-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.felucca</groupId>
      <artifactId>felucca-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.felucca</groupId>
      <artifactId>felucca-planner-rules</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.codehaus.janino</groupId>
      <artifactId>janino</artifactId>
    </dependency>
  </dependencies>
</project>
