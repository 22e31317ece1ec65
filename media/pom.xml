<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.felucca</groupId>
    <artifactId>felucca</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>felucca-media</artifactId>
  <description>The IMAGE type, its functions and the images connector, on OpenCV.</description>

  <dependencies>
    <dependency>
      <groupId>io.felucca</groupId>
      <artifactId>felucca-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openpnp</groupId>
      <artifactId>opencv</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- The OpenCV that we run ships no cascades. They are XML, so any platform's jar of this build serves. -->
            <id>cascades</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.bytedeco</groupId>
                  <artifactId>opencv</artifactId>
                  <version>4.10.0-1.5.11</version>
                  <classifier>linux-x86_64</classifier>
                  <overWrite>true</overWrite>
                  <includes>**/haarcascade_frontalface_alt2.xml,**/lbpcascade_frontalface.xml</includes>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                  <outputDirectory>${project.build.outputDirectory}/io/felucca/media/opencv/cascades</outputDirectory>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
          <execution>
            <id>launcher-classpath</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
