<?xml version="1.0" encoding="UTF-8"?>
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="train-nightly"
                 frequency="${coord:days(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <concurrency>1</concurrency>
  </controls>
  <action>
    <workflow>
      <app-path>${workflowPath}</app-path>
      <configuration>
        <property>
          <name>runId</name>
          <value>${coord:nominalTime()}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
